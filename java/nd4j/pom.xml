<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dyad</groupId>
    <artifactId>dyad-parent</artifactId>
    <version>${revision}</version>
  </parent>

  <artifactId>dyad-nd4j</artifactId>
  <name>Dyad for ND4J</name>
  <description>Runs the element-wise calls and reductions of an unchanged ND4J program on Dyad</description>

  <properties>
    <nd4j.version>1.0.0-M2.1</nd4j.version>
    <!-- The tests count the calls that Dyad takes. -Xcheck:jni would print about ND4J's own native code. -->
    <dyad.testOptions>-XX:TieredStopAtLevel=1 -Ddyad.nd4j=report</dyad.testOptions>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dyad</groupId>
      <artifactId>dyad</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.nd4j</groupId>
      <artifactId>nd4j-api</artifactId>
      <version>${nd4j.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.nd4j</groupId>
      <artifactId>nd4j-native-api</artifactId>
      <version>${nd4j.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.nd4j</groupId>
      <artifactId>nd4j-native</artifactId>
      <version>${nd4j.version}</version>
      <scope>provided</scope>
      <exclusions> <!-- These hold 100 MB of native code, which only the tests need. -->
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>../..</directory>
        <includes><include>LICENSE</include></includes>
        <targetPath>META-INF</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- ND4J's classes name annotations that it does not ship. -->
          <compilerArgs><arg>-Xlint:all,-classfile,-options</arg></compilerArgs>
        </configuration>
        <executions>
          <!-- ND4J M2 runs on Java 8, and would not start there unless it could load every backend. -->
          <execution>
            <id>backend-for-java-8</id>
            <goals><goal>compile</goal></goals>
            <configuration>
              <release>8</release>
              <includes><include>**/DyadNativeBackend.java</include><include>**/Mode.java</include></includes>
              <implicit>none</implicit>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries><Automatic-Module-Name>dyad.nd4j</Automatic-Module-Name></manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <legacyMode>true</legacyMode> <!-- ND4J's jars share packages, so they cannot all be modules. -->
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- ND4J's native code prints to standard output, which Maven would otherwise use for its own messages. -->
          <forkNode implementation="org.apache.maven.plugin.surefire.extensions.SurefireForkNodeFactory"/>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>tests</id>
      <activation>
        <property><name>!maven.test.skip</name></property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.nd4j</groupId>
          <artifactId>nd4j-native</artifactId>
          <version>${nd4j.version}</version>
          <classifier>linux-x86_64</classifier>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.bytedeco</groupId>
          <artifactId>openblas</artifactId>
          <version>0.3.19-1.5.7</version>
          <classifier>linux-x86_64</classifier>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.deeplearning4j</groupId>
          <artifactId>deeplearning4j-nn</artifactId>
          <version>${nd4j.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-simple</artifactId>
          <version>1.7.21</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
