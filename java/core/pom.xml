<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dyad</groupId>
    <artifactId>dyad-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>dyad</artifactId>
  <name>Dyad</name>
  <description>Element-wise ops, reductions and fused formulas over arrays, on CPUs and GPUs</description>

  <properties>
    <!-- CMake's target dyad_jni writes the native libraries here. -->
    <dyad.native>${project.basedir}/../../build/java/native</dyad.native>
    <dyad.generated>${project.build.directory}/generated-sources/methods</dyad.generated>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>9.7.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>${dyad.native}</directory>
        <includes><include>*/libdyad_jni.so</include></includes>
        <targetPath>dyad</targetPath>
      </resource>
      <resource>
        <directory>../..</directory>
        <includes><include>LICENSE</include><include>NOTICE</include></includes>
        <targetPath>META-INF</targetPath>
      </resource>
    </resources>
    <plugins>
      <!-- The named methods of NDArray and Term are generated from a table. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <execution>
            <phase>generate-sources</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>src/main/generator/WriteMethods.java</argument>
                <argument>src/main/generator/methods.txt</argument>
                <argument>${dyad.generated}/dyad</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.0</version>
        <executions>
          <execution>
            <goals><goal>add-source</goal></goals>
            <configuration>
              <sources><source>${dyad.generated}</source></sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
